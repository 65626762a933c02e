"use strict";

// TypeScript checks names, with Node's globals.
module.exports = [require("@eslint/js").configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
