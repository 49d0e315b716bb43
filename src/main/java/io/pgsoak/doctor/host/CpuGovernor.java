package io.pgsoak.doctor.host;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/** A governor that saves power changes the speed of the cores during a run, which looks like variation of the server. */
public final class CpuGovernor implements Check {
    private static final String CPUS = "sys/devices/system/cpu";

    @Override
    public String name() {
        return "governor";
    }

    @Override
    public Opinion examine(Patient patient) throws IOException {
        Set<String> governors = new TreeSet<>();
        for (String name : patient.host().names(CPUS)) {
            if (name.matches("cpu[0-9]+")) {
                patient.host()
                        .value(CPUS + "/" + name + "/cpufreq/scaling_governor", "")
                        .ifPresent(governors::add);
            }
        }
        if (governors.isEmpty()) {
            return Opinion.unknown("This host shows no CPU governor, as is usual in a virtual machine.", null);
        }
        governors.remove("performance");
        return governors.isEmpty()
                ? Opinion.ok("This host's CPU governor is performance.")
                : Opinion.warning(
                        "This host's CPU governor is " + String.join(" and ", governors)
                                + ", so the speed of its cores will vary.",
                        "Run cpupower frequency-set -g performance.");
    }
}
