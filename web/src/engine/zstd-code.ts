// A module of its own, so that only a program that reads zstd loads it.
export { default as packed } from "packed:zstd";
