# All but its window, for the test of its picture to link too.
add_library(nightfall_square STATIC hours.cpp square.cpp)
target_link_libraries(nightfall_square PUBLIC workshop)
sconce_set_options(nightfall_square)

sconce_add_program(nightfall SOURCES main.cpp LINK nightfall_square Sconce::bake Sconce::platform)
