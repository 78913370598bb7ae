import js from '@eslint/js';
import globals from 'globals';

export default [
    {ignores: ['build*/', 'out/']},
    js.configs.recommended,
    {languageOptions: {globals: globals.browser}, rules: {'max-len': ['error', 120], 'prefer-const': 'error'}},
    {
        files: ['bench/**', 'tests/**', 'apps/npm/bin/**', 'apps/npm/lib/node/**'],
        languageOptions: {globals: globals.node},
    },
];
