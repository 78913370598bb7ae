sconce_add_layer(core PUBLIC glm::glm fmt::fmt)
if(NOT EMSCRIPTEN) # Threads there need headers that a static site cannot send.
    find_package(Threads REQUIRED)
    target_link_libraries(sconce_core PRIVATE Threads::Threads)
endif()
