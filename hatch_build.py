"""The build hook that puts the jars in the wheel."""

import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarsHook(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return  # a checkout builds its jars when their sources change
        sys.path.insert(0, self.root)
        from instrumenter.errors import WrenchError
        from instrumenter.recording.agent_jar import agent_jar, demo_jar

        try:
            for jar in (agent_jar(), demo_jar()):
                build_data["force_include"][str(jar)] = f"instrumenter/{jar.name}"
        except WrenchError as error:
            sys.exit(f"wrench: {error}")
