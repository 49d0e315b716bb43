package io.pgsoak.run.doctor;

import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** A governor that saves power changes the speed of the cores during a run, which looks like variation of the server. */
final class CpuGovernor implements DoctorCheck {
    private static final String CPUS = "sys/devices/system/cpu";

    @Override
    public String name() {
        return "governor";
    }

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        Set<String> governors = new TreeSet<>();
        for (String name : context.host().names(CPUS)) {
            if (name.matches("cpu[0-9]+")) {
                context.host()
                        .value(CPUS + "/" + name + "/cpufreq/scaling_governor", "")
                        .ifPresent(governors::add);
            }
        }
        if (governors.isEmpty()) {
            return CheckResult.unknown("This host shows no CPU governor, as is usual in a virtual machine.", null);
        }
        governors.remove("performance");
        return governors.isEmpty()
                ? CheckResult.ok("This host's CPU governor is performance.")
                : CheckResult.warning(
                        "This host's CPU governor is " + String.join(" and ", governors)
                                + ", so the speed of its cores will vary.",
                        "Run cpupower frequency-set -g performance.");
    }
}
