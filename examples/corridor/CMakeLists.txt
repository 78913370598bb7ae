# The game apart from its window, for the play-through test to link too.
add_library(corridor_game STATIC effects.cpp game.cpp overlay.cpp player.cpp shotgun.cpp zombie.cpp)
target_include_directories(corridor_game PUBLIC .)
target_link_libraries(corridor_game PUBLIC Sconce::runtime)
sconce_set_options(corridor_game)

sconce_add_program(corridor SOURCES main.cpp LINK corridor_game Sconce::platform)

file(GLOB sources CONFIGURE_DEPENDS art/*.cpp)
sconce_add_program(corridor_art SOURCES ${sources} LINK workshop nlohmann_json::nlohmann_json)
