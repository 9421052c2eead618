# Serves a rackup file with WEBrick, on any Ruby from 2.4: ruby webrick.rb APP.ru PORT
require "rack"
require "rack/handler/webrick"

app, = Rack::Builder.parse_file(File.expand_path(ARGV.fetch(0)))
trap("TERM") { exit!(0) } # WEBrick's own shutdown calls IO#nread, which Ruby 4.0 lacks.
Rack::Handler::WEBrick.run(
  app,
  Host: "127.0.0.1",
  Port: Integer(ARGV.fetch(1)),
  AccessLog: [],
  Logger: WEBrick::Log.new($stderr, WEBrick::Log::WARN),
  DoNotReverseLookup: true,
  # WEBrick writes the head and the body apart. On a connection that is kept alive, Nagle's
  # algorithm would hold the body for the client's delayed ACK: 40 ms on every request.
  AcceptCallback: ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) }
)
