if(WIN32)
    sconce_add_program(draw_with_wgl SOURCES draw_with_wgl.cpp LINK Sconce::runtime opengl32 gdi32 -municode)
endif()
