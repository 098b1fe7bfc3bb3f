// The server's messages. `make types` writes build/api.d.ts from OpenAPI.

import type { Api, Changes } from "../../../build/api.js";

export type * from "../../../build/api.js";
export type {
  DatasetEntry as Dataset,
  ExampleOutput as Example,
  RoomState as Room,
  RunInfo as Run,
  ScoreOutput as Score,
} from "../../../build/api.js";

export type Speed = NonNullable<Changes["speed"]>;
export type Method = Api["route"]["method"];
export type RunPath = `/runs/${string}`;
export type RoomPath = `/rooms/${string}`;
export type ImportPath = `/imports/${string}`;

type Segments<P> = P extends `${infer Head}/${infer Rest}` ? [Head, ...Segments<Rest>] : [P];
type Bare<P> = P extends `${infer Path}?${string}` ? Path : P;
type Matching<R, M, S> = R extends { method: M; path: infer Pattern }
  ? S extends ["", ...infer Rest]
    ? Rest extends Pattern
      ? R
      : never
    : never
  : never;
type Route<M, P> = Extract<Matching<Api["route"], M, Segments<Bare<P>>>, Api["route"]>;

export type FigurePath = `/lesson/figures/${Figure<Api["route"]["path"]>}`;
type Figure<P> = P extends ["lesson", "figures", infer Name extends string] ? Name : never;

export type Answer<M, P> = Route<M, P>["answer"];

/** What follows the method and the path in a call. No arguments fit a route that is not there. */
export type Sending<M, P> = [Route<M, P>] extends [never]
  ? [noSuchRoute: never]
  : undefined extends Route<M, P>["body"]
    ? [body?: Route<M, P>["body"], signal?: AbortSignal]
    : [body: Route<M, P>["body"], signal?: AbortSignal];

/** `api()` for the paths under one room. */
export type RoomApi = <M extends Method, P extends string>(
  method: M,
  path: P,
  ...rest: Sending<M, `/rooms/code${P}`>
) => Promise<Answer<M, `/rooms/code${P}`>>;
