find_package(Threads REQUIRED)
# The compiled fmt builds several times sooner; a cross build has only its headers.
sconce_add_layer(core PUBLIC glm::glm $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,fmt::fmt-header-only,fmt::fmt>
    PRIVATE Threads::Threads)
