# Stops a process whose allocator or JIT was asked for but is not in effect. The loader and Ruby
# only warn, and the study would then compare the default with itself.
preload = ENV["LD_PRELOAD"].to_s
unless preload.empty? || File.read("/proc/self/maps").include?(File.basename(preload))
  abort "#{preload} is not loaded; install it"
end

yjit_wanted = ENV["RUBYOPT"].to_s.split.include?("--yjit")
yjit_on = defined?(RubyVM::YJIT) ? RubyVM::YJIT.enabled? : false
abort "YJIT is #{yjit_on ? 'on' : 'off'} in #{RUBY_DESCRIPTION}" unless yjit_on == yjit_wanted
