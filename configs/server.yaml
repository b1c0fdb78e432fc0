# What does a server do once it is warm? It goes on running after the recording.
delay: 30s           # leaves start-up out
duration: 2m
exclude:             # generated classes; exclude wins over include
  - '.*\$\$SpringCGLIB\$\$.*'
  - '.*\$HibernateProxy.*'
interval: 5s
memory: 64MB         # past this, stacks fold into an overflow row; counts stay exact
