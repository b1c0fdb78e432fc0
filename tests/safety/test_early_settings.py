"""Every system property that the JDK reads under wrench, and would not have read without it."""

import pytest

from tests.safety.agent import notes, snapshot_where
from tests.support import WRENCH, Run, all_jdks, compile_area, java, make_jar, running

# By the class that reads them, once. An application that sets one later is warned.
OF_AGENT = {
    "com.sun.jmx.mbeanserver.GetPropertyAction": "jmx.serial.form",
    "java.lang.ProcessHandleImpl": "jdk.lang.processReaperUseDefaultStackSize",
    "java.net.SocketPermission": "sun.net.trustNameService",
    "java.nio.file.FileSystems": "java.nio.file.spi.DefaultFileSystemProvider",
    "java.util.Arrays": "java.util.Arrays.useLegacyMergeSort",
    "java.util.concurrent.ThreadLocalRandom": "java.util.secureRandomSeed",
    "jdk.internal.vm.ThreadContainers": "jdk.trackAllThreads",
    "sun.net.www.protocol.file.FileURLConnection": "jdk.net.file.ftpfallback",
    "sun.security.util.FilePermCompat": "jdk.io.permissionsUseCanonicalPath",
    "sun.security.util.SecurityProperties": "jdk.includeInExceptions",
}
OF_RECORDER = {
    "java.time.zone.ZoneRulesProvider": "java.time.zone.DefaultZoneRulesProvider",
    "sun.nio.ch.IOUtil": "java.net.preferIPv4Stack",
    "sun.nio.ch.Util": "jdk.nio.maxCachedBufferSize",
    "sun.util.calendar.ZoneInfoFile": "sun.timezone.ids.oldmapping",
}
# Facts about the JVM, switches for debugging the JDK, and the time zone, which wrench gives back.
HARMLESS = (
    *("file.encoding", "java.home", "java.io.tmpdir", "java.specification.", "sun.arch.", "user."),
    *("java.lang.invoke.", "jdk.debug", "jdk.image.", "jdk.proxy.", "jfr."),
)


@pytest.fixture(scope="module")
def jar(tmp_path_factory):
    path = tmp_path_factory.mktemp("settings") / "settings.jar"
    manifest = {"Premain-Class": "Settings", "Main-Class": "Settings"}
    return make_jar(path, compile_area("settings"), manifest=manifest)


@pytest.mark.parametrize(
    ("jdk", "sampler"),
    [(jdk, "jfr") for jdk in (all_jdks()[0], all_jdks()[-1])]
    + [(jdk, "async-profiler") for jdk in all_jdks()[1:]],
    ids=str,
)
def test_each_is_listed_and_a_late_change_draws_a_warning(jar, jdk, sampler, tmp_path):
    path, spy = tmp_path / "run.wrench", f"-javaagent:{jar}"
    (tmp_path / "config.yaml").write_text(f"{{interval: 100ms, sampler: {sampler}, include: x}}")
    options = ["-c", "config.yaml", "-o", path, "--java-home", jdk.home, f"-J{spy}", "-J-Xmx200m"]
    settings = [*OF_AGENT.values(), *OF_RECORDER.values()]
    with running([*WRENCH, "run", jar, "-q", *options, "--", *settings], cwd=tmp_path) as wrench:
        snapshot_where(path, lambda run: run.recording["duration_ns"] > 300e6)
        read = set(wrench.communicate("")[0].splitlines())
    read -= set(java(spy, "-jar", jar, jdk=jdk).stdout.splitlines())
    expected = settings if sampler == "jfr" else [*OF_AGENT.values()]
    assert read
    assert not {each for each in read if not each.split()[1].startswith((*HARMLESS, *expected))}
    warnings = notes(Run(path, "", "", 0, None), "early-start")
    assert [key for key in settings if key in warnings] == expected
