# Programs that follow the first release's docs must keep building. tests/data/snippets-v1 holds the README's game and
# each C++ snippet of those docs, and is never edited. The test is that this program compiles and links.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(released_snippets ${sources})
target_link_libraries(released_snippets PRIVATE Sconce::runtime Sconce::bake SDL2::SDL2)
target_include_directories(released_snippets PRIVATE ../data/snippets-v1)
target_compile_options(released_snippets PRIVATE -O0)
# Each stands alone, so that none gains by another's includes. Being frozen, they are not for the linter.
set_target_properties(released_snippets PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
