# A small Rails app in production mode, with no database and no views.
ENV["RAILS_ENV"] = "production"
require_relative "treatment"
# Nothing here sanitises HTML. Without the sanitiser's C extension, Rails loads on any Ruby.
$LOADED_FEATURES << "rails-html-sanitizer.rb"
require "logger"
require "rails"
require "action_controller/railtie"

class Replica < Rails::Application
  config.load_defaults 6.1
  config.root = __dir__
  config.api_only = true
  config.cache_classes = true
  config.eager_load = false
  config.cache_store = :null_store
  config.logger = Logger.new($stderr)
  config.log_level = :error
  config.secret_key_base = "nothing is signed"
  # Without a length, wrk counts each connection that the server closes as a read error.
  config.middleware.insert_before 0, Rack::ContentLength

  routes.append do
    %w[static compute wait topic].each { |name| get name => "pages##{name}" }
  end
end

class PagesController < ActionController::API
  WORDS = %w[lorem ipsum dolor sit amet consectetur adipiscing elit sed do].freeze
  TEXT = Array.new(20_000) { |index| WORDS[index * index % 97 % WORDS.size] }.join(" ").freeze
  RANDOM = Random.new(1)
  CACHE = Array.new(2000)

  def static
    render plain: "Static text"
  end

  # Holds the interpreter lock throughout.
  def compute
    render plain: (1..20_000).inject(0) { |sum, n| (sum * 31 + n) % 65_521 }.to_s
  end

  # Stands for a query or a call to another service.
  def wait
    sleep 0.01
    render plain: "Waited"
  end

  # A forum page: many strings of uneven size that die young, and a few that stay in a cache for a
  # while. The survivors pin pages among the freed ones, which is what fragments a heap.
  def topic
    posts = Array.new(40) { |id| { id: id, author: "user#{RANDOM.rand(500)}", text: post_text } }
    sleep 0.001 # A query: the other threads allocate meanwhile.
    parts = posts.map do |post|
      "<article id=#{post[:id]}><b>#{post[:author]}</b>#{ERB::Util.h(post[:text])}</article>"
    end
    2.times { CACHE[RANDOM.rand(CACHE.size)] = parts.sample(random: RANDOM) }
    render plain: parts.join("\n")
  end

  private

  # 64 B to 16 kB, evenly on a log scale.
  def post_text
    TEXT.byteslice(RANDOM.rand(50_000), (64 * 256**RANDOM.rand).to_i).capitalize
  end
end
