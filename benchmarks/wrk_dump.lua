-- Makes wrk print its histograms after the report: wrk -s wrk_dump.lua URL
local function dump(title, stats)
  io.write(title, ": [")
  for index = 1, #stats do
    io.write(("%d,%d, "):format(stats(index)))
  end
  io.write("]\n")
end

function done(summary, latency, rates)
  print("-- Final Report")
  dump("Latencies", latency)
  dump("Per-Thread ReqsPerSec", rates)
  local counts = {}
  for index, kind in ipairs({ "connect", "read", "write", "status", "timeout" }) do
    counts[index] = ("%s:%d"):format(kind, summary.errors[kind])
  end
  print("Summary Errors: " .. table.concat(counts, ","))
end
