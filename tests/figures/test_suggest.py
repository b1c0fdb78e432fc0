import yaml

from tests.support import compile_program, profile, wrench
from tests.views.builder import MS, Builder


def program_profile(folder, mode="exact"):
    builder = Builder(mode)
    builder.call("a.Main.main", wall=MS, cpu=MS)
    builder.call("a.Main.main a.Cheap.run", wall=50 * MS, cpu=50 * MS)
    builder.call("a.Main.main a.Dear$1.run", wall=300 * MS, cpu=300 * MS)
    builder.call("a.Main.main a.Dear$1.run a.Dear.parse", 10, 300 * MS, 300 * MS)
    builder.call("a.Main.main a.Dear$1.run a.Dear.get", 10**7, 100 * MS, 100 * MS)
    return builder.save(folder / "app.wrench")


def test_it_centres_on_the_expensive_branch_without_hot_trivia(tmp_path):
    result = wrench("suggest", program_profile(tmp_path), cwd=tmp_path)
    assert "a.Dear$1.run, which took about 93%" in result.stderr.replace("\n", " ")
    assert yaml.safe_load((tmp_path / "next.yaml").read_text()) == {
        "match": "method",
        "include": [r"a\.Main\.main", r"a\.Dear\$1\.run", r"a\.Dear\.parse"],
        "exclude": [r"a\.Dear\.get"],
    }


def test_a_services_routes_are_kept_rather_than_its_start_up(tmp_path):
    builder = Builder(duration_ns=8000 * MS).call("a.Main.main", wall=6000 * MS, cpu=6000 * MS)
    for path, time in (
        ("a.Web.list a.Dao$$SpringCGLIB$$0.load a.Dao.load", 600),
        ("a.Web.price a.Tax.of", 380),
        ("a.Web.ping", 20),
    ):
        frames = path.split()
        for depth in range(1, len(frames)):
            builder.call(" ".join(frames[:depth]), 10, thread="http-1")
        builder.call(path, 10, time * MS, time * MS, thread="http-1")
    text = wrench("suggest", builder.save(tmp_path / "a.wrench"), "-o", "-").stdout
    assert "a.Dao.load, which took about 60% of the CPU time after start-up" in text
    assert yaml.safe_load(text)["include"] == [
        r"a\.Web\.list",
        r"a\.Web\.price",
        r"a\.Dao\.load",
        r"a\.Tax\.of",
    ]


def test_it_replaces_no_config_that_it_was_not_told_to(tmp_path):
    (tmp_path / "next.yaml").write_text("mine")
    wrench("suggest", program_profile(tmp_path), cwd=tmp_path)
    assert (tmp_path / "next.yaml").read_text() == "mine"
    assert (tmp_path / "next-2.yaml").exists()


def test_a_profile_without_times_is_refused(tmp_path):
    result = wrench("suggest", program_profile(tmp_path, "count"), exit_code=2)
    assert "no times" in result.stderr


def test_its_config_gives_measured_figures(record):
    text = wrench("suggest", record("Known").path, "-o", "-").stdout
    narrower = profile(compile_program("figures", "com.example.Known"), config=yaml.safe_load(text))
    names = [row["method"] for row in narrower.rows()]
    assert "com.example.Known.spins()" in names
    assert "com.example.Known.sleeps()" not in names
    assert not any(row["estimated"] for row in narrower.rows())
