// node wasi.mjs PROGRAM [ARGUMENT...]: runs a WebAssembly program that was built for WASI.
import { readFileSync } from "node:fs";
import { argv, env } from "node:process";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", args: argv.slice(2), env, returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(readFileSync(argv[2]), imports);
process.exitCode = wasi.start(instance);
