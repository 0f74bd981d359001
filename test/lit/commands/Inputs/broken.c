#error this file does not compile
