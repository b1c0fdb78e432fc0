# Who calls this method, and how long does each call take?
#   wrench report PROFILE --view sites      each stack that reached it
#   wrench report PROFILE --view calls      its slowest calls
match: method        # patterns name Class.method; a constructor is Class.<init>
include:
  - 'com\.example\..*Catalog\.find'
mode: exact          # time every call, which a filter this narrow can afford
