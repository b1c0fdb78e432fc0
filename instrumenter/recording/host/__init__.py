"""The child process in which JPype starts the application's JVM.

It is on the path of every run, so it imports only JPype and the cheapest of the standard library.
"""
