"""Passwords stay out of profiles, which get shared."""

import gzip
import json

import pytest

import instrumenter
from instrumenter.storage.secrets import masked_in_command
from tests.safety.agent import under_agent
from tests.support import ROOT, compile_program, wrench

OPTIONS = {
    "-Ddb.password=hunter2 and more": "-Ddb.password=***",
    "-Djavax.net.ssl.keyStorePassword=a;hunter2": "-Djavax.net.ssl.keyStorePassword=***",
    "-DAWS_SECRET_ACCESS_KEY=hunter2": "-DAWS_SECRET_ACCESS_KEY=***",
    "-Dapi-key=hunter2": "-Dapi-key=***",
    "-DgithubToken=hunter2": "-DgithubToken=***",
    "-Dtoken.github=hunter2": "-Dtoken.github=***",
    "-Dfs.azure.account.key.shop.net=hunter2": "-Dfs.azure.account.key.shop.net=***",
    "-Da=postgres://ada:hunter2@/x@db:5432/shop": "-Da=postgres://***@db:5432/shop",
    "-Db=https://hunter2@example.com/repo": "-Db=https://***@example.com/repo",
    "-Dc=jdbc:h2:mem:x;PASSWORD=hunter2;MODE=y": "-Dc=jdbc:h2:mem:x;PASSWORD=***;MODE=y",
    "-Dd=https://example.com/?sig=hunter2&page=2": "-Dd=https://example.com/?sig=***&page=2",
    "-De=jdbc:oracle:thin:ada/hunter2@db:1521:x": "-De=jdbc:oracle:thin:***@db:1521:x",
    '-Df={"password": "a hunter2", "n": 1}': '-Df={"password": ***, "n": 1}',
    "-Dg=Authorization: Bearer hunter2": "-Dg=Authorization: ***",
    "-Dmax.tokens=5": "-Dmax.tokens=5",
    "-Dbypass=true": "-Dbypass=true",
    "-Dh=https://example.com/@ada": "-Dh=https://example.com/@ada",
}
ARGUMENTS = ["in.txt", "--password", "my hunter2", "--token=hunter2", "--no-auth", "-v"]
COMMAND = "com.example.Namesakes in.txt --password *** --token=*** --no-auth -v"
THREAD = "pool amqp://ada:hunter2@queue"


def test_the_agent_masks_them_before_it_writes():
    program = compile_program("monitors", "com.example.Namesakes")
    run = under_agent(program, THREAD, jvm=OPTIONS, include="com.*", mode="count")
    assert run.recording["jvm"]["arguments"][-len(OPTIONS) :] == list(OPTIONS.values())
    assert "pool amqp://***@queue" in str(run.raw["tables"]["threads"])
    assert "hunter2" not in str(run.raw)
    run = under_agent(compile_program("nothing", "com.example.Nothing"), *ARGUMENTS, mode="off")
    assert run.recording["command"] == COMMAND.replace("Namesakes", "Nothing")


@pytest.mark.parametrize(("given", "masked"), OPTIONS.items())
def test_the_reader_has_the_same_rules(given, masked):
    assert masked_in_command(given) == masked_in_command(masked) == masked


def test_an_old_profile_is_masked_as_it_is_read(tmp_path):
    old = json.loads(gzip.decompress((ROOT / "tests/formats/version-1-locks.wrench").read_bytes()))
    old["recordings"][0]["command"] = " ".join(["com.example.Namesakes", *ARGUMENTS])
    old["recordings"][0]["jvm"]["arguments"] = list(OPTIONS)
    threads = old["tables"]["threads"]
    threads["rows"][0][threads["columns"].index("name")] = THREAD
    path = tmp_path / "old.wrench"
    path.write_bytes(gzip.compress(json.dumps(old).encode()))
    assert instrumenter.load(path).recordings[0]["command"] == COMMAND
    wrench("merge", path, "-o", tmp_path / "new.wrench")
    assert b"hunter2" not in gzip.decompress((tmp_path / "new.wrench").read_bytes())
