cmake_minimum_required(VERSION 3.25)
project(grabcut LANGUAGES CXX)
find_package(editgauge REQUIRED)
editgauge_add_plugin(grabcut-backend SOURCES backend.cpp)
