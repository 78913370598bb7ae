# Each source here is one program, bench_NAME. They are built with the tests and run by hand, on a quiet machine.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    sconce_add_program(bench_${name} SOURCES ${source}
        LINK test_support Sconce::runtime Sconce::bake Sconce::platform benchmark::benchmark)
endforeach()
target_link_libraries(bench_bake PRIVATE embree nlohmann_json::nlohmann_json)
