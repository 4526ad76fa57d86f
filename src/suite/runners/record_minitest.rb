# Records each of minitest's results as JUnit XML, which it cannot write without a gem.
#
# This is loaded before Bundler has chosen a version of minitest. So it requires nothing, and
# waits for the class that all results pass through.

module GitClaimsRecorder
  def record(result)
    file, line = result.source_location
    fields = { classname: result.klass, name: result.name, file: file, line: line }
    attributes = fields.map { |key, value| "#{key}=#{value.to_s.scrub.encode(xml: :attr)}" }
    mark = result.skipped? ? "<skipped/>" : "<failure/>" unless result.passed?
    entry = "<testcase #{attributes.join(" ")}>#{mark}</testcase>\n"
    File.write(ENV.fetch("GIT_CLAIMS_REPORT"), entry, mode: "a")
    super
  end
end

name_of = Module.instance_method(:name)
TracePoint.trace(:end) do |trace|
  next unless name_of.bind(trace.self).call == "Minitest::CompositeReporter"

  trace.self.prepend(GitClaimsRecorder)
  trace.disable
end
