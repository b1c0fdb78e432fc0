# Where are numbers boxed? A pattern reaches the JDK when it spells out the package.
#   wrench report PROFILE --view allocation-sites
match: method
include:
  - 'java\.lang\.(Long|Integer|Double)\.<init>'
stack_depth: 32      # the caller matters here, not the way to it
