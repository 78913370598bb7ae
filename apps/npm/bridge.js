// What Emscripten links in for apps/sconce/host/wasm.cpp. Any thread's call runs on the one that made the module.
/* global addToLibrary, Module, stringToNewUTF8, UTF8ToString */

addToLibrary({
    sconceAskHost__proxy: 'sync',
    sconceAskHost__sig: 'pp',
    sconceAskHost__deps: ['$stringToNewUTF8', '$UTF8ToString'],
    sconceAskHost: (question) => {
        const [method, ...rest] = JSON.parse(UTF8ToString(question));
        return stringToNewUTF8(JSON.stringify(Module['host'][method](...rest) ?? null));
    },

    // Emscripten's own counts the machine's cores, even in a container that may use two of them.
    emscripten_num_logical_cores__proxy: 'sync',
    emscripten_num_logical_cores: () => Module['host']['cores'](),

    // With this doing nothing, threads wake each other by messages, as in a browser that has no Atomics.waitAsync.
    // Under Node.js 20, a thread that waits in that way can sleep through a call, which stops the bake for good.
    _emscripten_thread_mailbox_await: (thread) => void thread,
});
