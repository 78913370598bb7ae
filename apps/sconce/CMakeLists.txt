file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sconce_add_program(sconce INTERNAL SOURCES ${sources}
    LINK Sconce::runtime Sconce::bake Sconce::platform CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(sconce PRIVATE SCONCE_VERSION="${PROJECT_VERSION}")
set_target_properties(sconce PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
