# The least that a Rack app can do. It answers as the Rails app's /static does.
require File.expand_path("treatment", __dir__)

run(lambda do |_env|
  [200, { "Content-Type" => "text/plain", "Content-Length" => "11" }, ["Static text"]]
end)
