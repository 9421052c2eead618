require File.expand_path("rails_app", __dir__)

Rails.application.initialize!
run Rails.application
