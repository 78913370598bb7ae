cmake_minimum_required(VERSION 3.25)
project(FirstGame CXX)

find_package(Sconce REQUIRED)
find_package(SDL2 REQUIRED)
add_executable(first_game game.cpp)
target_link_libraries(first_game PRIVATE Sconce::runtime SDL2::SDL2)
