# Times a new server's first requests, one after another: ruby cold_client.rb PORT PATH COUNT
require "socket"

port, path, count = ARGV
socket = TCPSocket.new("127.0.0.1", Integer(port))
socket.setsockopt(:TCP, :NODELAY, true)
request = "GET #{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"

GC.disable # The client's own pauses would count as the server's.
microseconds = Array.new(Integer(count)) do
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC, :microsecond)
  socket.write(request)
  head = socket.gets("\r\n\r\n")
  abort "unexpected response: #{head.inspect}" unless head&.start_with?("HTTP/1.1 200")
  socket.read(Integer(head[/^content-length: (\d+)/i, 1]))
  Process.clock_gettime(Process::CLOCK_MONOTONIC, :microsecond) - started
end

puts "request,latency (us)"
puts microseconds.map.with_index(1) { |time, index| "#{index},#{time}" }
