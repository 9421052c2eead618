# The Rails app with Action Cable: whatever one client says goes to every client.
require File.expand_path("../apps/rails_app", __dir__)
require "action_cable/engine"

Rails.application.configure do
  config.action_cable.cable = { "adapter" => "async" }
  config.action_cable.disable_request_forgery_protection = true
  routes.append do
    get "rss" => ->(_env) { [200, {}, [File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1]]] }
  end
end
Rails.application.initialize!

class RoomChannel < ActionCable::Channel::Base
  def subscribed
    stream_from "room"
  end

  def say(data)
    ActionCable.server.broadcast("room", data.slice("id", "text"))
  end
end

run Rails.application
