# A CPU benchmark in OptCarrot's style: a toy processor draws frames into a screen buffer, using
# method calls, instance variables, arrays and integers. It prints what OptCarrot prints.
require_relative "../apps/treatment"

class Machine
  PIXELS = 64 * 48
  PROGRAM = %i[load add rotate branch mix store draw].freeze

  attr_reader :screen

  def initialize
    @memory = Array.new(256) { |address| (address * 167 + 13) & 0xff }
    @screen = Array.new(PIXELS, 0)
    @value = @address = @carry = @counter = @pixel = 0
  end

  def frame
    @pixel = 0
    step while @pixel < PIXELS
  end

  private

  def step
    operation = PROGRAM[@counter]
    @counter = (@counter + 1) % PROGRAM.size
    case operation
    when :load then @value = read(@address)
    when :add then keep(@value + read(@pixel) + @carry)
    when :rotate then keep(@value * 2 + @carry)
    when :branch then @counter += 1 if @value.odd?
    when :mix then @value ^= read(@address + @value)
    when :store then store
    when :draw then draw
    end
  end

  def read(address)
    @memory[address & 0xff]
  end

  def keep(result)
    @carry = result >> 8
    @value = result & 0xff
  end

  def store
    @memory[@address] = @value
    @address = (@address * 5 + 1) & 0xff
  end

  def draw
    @screen[@pixel] = (@screen[@pixel] + @value) & 0xff
    @pixel += 1
  end
end

WARMUP_FRAMES = 20
TIMED_FRAMES = 100

machine = Machine.new
WARMUP_FRAMES.times { machine.frame }
started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
TIMED_FRAMES.times { machine.frame }
puts "fps: #{TIMED_FRAMES / (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started)}"
puts "checksum: #{machine.screen.inject(0) { |sum, pixel| (sum * 31 + pixel) % 65_521 }}"
