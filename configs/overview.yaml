# Where does the time go? The first look at a program that you do not know.
#   wrench run app.jar --config configs/overview.yaml
# With no `include`, wrench takes the application's own packages.
mode: adaptive       # exact counts; times of very hot methods are estimated, and marked ~
threads: true
gc: true
locks: contention
