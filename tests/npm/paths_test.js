import assert from 'node:assert/strict';
import {test} from 'node:test';

import {pathsOn} from '../../apps/npm/lib/node/paths.js';

const windows = pathsOn('win32', 'C:\\Users\\Zoë\\My game');

test('each way of typing a Windows path leads to its file', () => {
    for (const [typed, file] of [
        ['D:\\art\\hall.fbx', 'D:\\art\\hall.fbx'],
        ['d:/art/../hall.fbx', 'D:\\hall.fbx'],
        ['D:\\', 'D:\\'],
        ['\\art\\hall.fbx', 'C:\\art\\hall.fbx'],
        ['C:hall.fbx', 'C:\\Users\\Zoë\\My game\\hall.fbx'],
        ['\\\\server\\art share\\hall.fbx', '\\\\server\\art share\\hall.fbx'],
        ['//server/art/hall.fbx', '\\\\server\\art\\hall.fbx'],
        ['\\\\?\\D:\\art\\hall.fbx', 'D:\\art\\hall.fbx'],
        ['\\\\?\\UNC\\server\\art\\hall.fbx', '\\\\server\\art\\hall.fbx'],
    ]) {
        assert.match(windows.inward(typed), /^\/[^/]/, typed);
        assert.equal(windows.outward(windows.inward(typed)), file);
    }
});

test('a relative path stays relative', () => {
    assert.equal(windows.inward('.\\levels\\hall.fbx'), './levels/hall.fbx');
    assert.equal(windows.inward('..\\out\\'), '../out/');
});

test('a drive is its root, and another machine\'s path names no share', () => {
    assert.equal(windows.outward('/C:'), 'C:\\');
    assert.equal(windows.outward('/Users/bob/wood.png'), '\\Users\\bob\\wood.png');
});

test('messages name paths that Windows takes', () => {
    assert.equal(windows.shown('error: /D:/art/hall.fbx: names "/C:/a.png"'),
        'error: D:/art/hall.fbx: names "C:/a.png"');
    assert.equal(windows.shown('Baked /\\\\server\\art/out in 2 s'), 'Baked \\\\server\\art/out in 2 s');
});

test('elsewhere a backslash is a letter', () => {
    assert.equal(pathsOn('darwin', '/Users/zoe').inward('a\\b.fbx'), 'a\\b.fbx');
});
