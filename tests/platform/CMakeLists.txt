# Each case drives a real window with keys and a mouse, on a display of its own.
foreach(case view_gl view_gles walk watch findings shapes tiles flyover)
    add_test(NAME platform.Window.${case}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh ${PROJECT_BINARY_DIR} ${case})
endforeach()

sconce_add_program(test_events SOURCES events_test.cpp LINK Sconce::platform SDL2::SDL2 GTest::gtest_main)
add_test(NAME platform.Events COMMAND env SDL_VIDEODRIVER=x11 xvfb-run -a -s -noreset $<TARGET_FILE:test_events>)
