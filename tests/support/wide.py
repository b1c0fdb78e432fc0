"""A program like a service's getters: very many small methods, each called from a deep stack."""

from tests.support.cache import cached_folder
from tests.support.programs import compile_program

METHODS_OF_A_CLASS = 200
CALLS = 80
DEPTH = 100


def wide_program(classes):
    source = _source(classes)
    folder = cached_folder("wide", source, lambda to: (to / "Getters.java").write_text(source))
    return compile_program(folder, "com.example.Getters")


def _source(classes):
    numbers = range(METHODS_OF_A_CLASS)
    getters = "".join(f"static int get{n}() {{ return {n}; }}\n" for n in numbers)
    reads = "".join(f"sum += get{n}();\n" for n in numbers)
    entities = "".join(
        f"static class Entity{n} {{ {getters} static void read() {{ {reads} }} }}\n"
        for n in range(classes)
    )
    visits = "".join(f"Entity{n}.read();\n" for n in range(classes))
    return f"""package com.example;
        public class Getters {{
          static long sum;
          {entities}
          static void descend(int depth) {{
            if (depth > 0) descend(depth - 1); else {{ {visits} }}
          }}
          public static void main(String[] arguments) {{
            for (int i = 0; i < {CALLS}; i++) descend({DEPTH});
            System.out.println(sum);
          }}
        }}"""
