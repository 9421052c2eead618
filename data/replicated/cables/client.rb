# Adds Action Cable clients in steps, and times broadcasts at each step: ruby client.rb PORT
#
# A round trip (rtt) lasts from sending a message until the last client has it. The output is a
# long table, printed only if every client got every broadcast.
require "json"
require "net/http"
require "nio"
require "socket"

PORT = Integer(ARGV.fetch(0))
STEPS = [100, 200, 300, 400].freeze
BROADCASTS = 24
IN_FLIGHT = 8
TEXT = ("x" * 200).freeze
PATIENCE = 20
CHANNEL = JSON.generate(channel: "RoomChannel")

# Only what Action Cable uses of RFC 6455: whole text frames under 64 kB. The load shares its cores
# with the server, so it has to be much cheaper than a general client.
class Client
  attr_reader :socket

  def initialize
    @socket = TCPSocket.new("127.0.0.1", PORT)
    @socket.setsockopt(:TCP, :NODELAY, true)
    @socket.write("GET /cable HTTP/1.1\r\nHost: 127.0.0.1:#{PORT}\r\nUpgrade: websocket\r\n" \
                  "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n" \
                  "Sec-WebSocket-Key: #{[Random.bytes(16)].pack('m0')}\r\n\r\n")
    @buffer = "".b
    @upgraded = false
  end

  # A mask of zeros leaves the payload as it is.
  def command(name, **fields)
    text = JSON.generate(command: name, identifier: CHANNEL, **fields)
    size = text.bytesize
    head = size < 126 ? [0x81, 0x80 | size].pack("CC") : [0x81, 0x80 | 126, size].pack("CCn")
    @socket.write(head, "\0\0\0\0", text)
  end

  def each_message
    @buffer << @socket.readpartial(65_536)
    return unless upgraded?

    while @buffer.bytesize >= 4
      abort "unexpected frame: #{@buffer[0, 80].inspect}" unless @buffer.getbyte(0) == 0x81
      size = @buffer.getbyte(1)
      start, size = size == 126 ? [4, @buffer.unpack1("@2n")] : [2, size]
      break if @buffer.bytesize < start + size

      yield @buffer.slice!(0, start + size).byteslice(start, size)
    end
  end

  private

  def upgraded?
    return true if @upgraded
    return false unless (head = @buffer.slice!(/\A.*?\r\n\r\n/m))

    abort "refused: #{head}" unless head.start_with?("HTTP/1.1 101")
    @upgraded = true
  end
end

class Room
  def initialize
    @selector = NIO::Selector.new
    @clients = []
    @last_id = 0
  end

  def grow_to(size)
    while @clients.size < size
      joining = Array.new([20, size - @clients.size].min) { Client.new }
      joining.each { |client| @selector.register(client.socket, :r).value = client }
      waiting = joining.size
      receive_until(-> { waiting.zero? }) do |client, message|
        client.command("subscribe") if message.include?('"welcome"')
        waiting -= 1 if message.include?('"confirm_subscription"')
      end
      @clients.concat(joining)
    end
  end

  def round_trips
    times = []
    sent = {}
    heard = Hash.new(0)
    IN_FLIGHT.times { sent[say] = now }
    receive_until(-> { times.size == BROADCASTS }) do |_client, message|
      next unless (id = message[/"id":(\d+)/, 1]) && (heard[id] += 1) == @clients.size

      times << now - sent.fetch(id)
      sent[say] = now if sent.size < BROADCASTS
    end
    times
  end

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  def say
    id = @last_id += 1
    data = JSON.generate(action: "say", id: id, text: TEXT)
    @clients[id % @clients.size].command("message", data: data)
    id.to_s
  end

  def receive_until(done)
    deadline = now + PATIENCE
    until done.call
      abort "messages are still missing after #{PATIENCE} s" if now > deadline
      @selector.select(1) do |ready|
        ready.value.each_message { |message| yield ready.value, message }
      end
    end
  end
end

room = Room.new
rows = STEPS.flat_map do |clients|
  room.grow_to(clients)
  trips = room.round_trips.map.with_index(1) do |time, index|
    [clients, "rtt", index, "ms", (time * 1000).round(3)]
  end
  kibibytes = Integer(Net::HTTP.get("127.0.0.1", "/rss", PORT))
  [*trips, [clients, "step_memory", nil, "B", kibibytes * 1024]]
end
puts "clients,metric,request,unit,value", rows.map { |row| row.join(",") }
