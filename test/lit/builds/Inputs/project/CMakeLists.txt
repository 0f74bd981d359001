cmake_minimum_required(VERSION 3.21)
project(App CXX)
add_executable(app main.cpp step.cpp label.cpp)
target_compile_options(app PRIVATE -Wall -Werror)
