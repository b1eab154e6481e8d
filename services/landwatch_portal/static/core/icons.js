// Line icons on a square of 24.

import { svg } from "./dom.js";

const PATHS = {
  sites: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  review: "M4 5l1.500 1.500L8 4M4 12l1.500 1.500L8 11M4 19h3M12 5h8M12 12h8M12 19h8",
  dashboard: "M4 4v16h16M9 16v-5M13 16V7M17 16v-7",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  layers: "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
  training: "M2 9l10-5 10 5-10 5zM6 11v5c3 3 9 3 12 0v-5",
  alerts: "M6 16v-6a6 6 0 0112 0v6l2 2H4zM10 21h4",
  operations: "M3 12h4l3-7 4 14 3-7h4",
  people: "M9 4a3.500 3.500 0 100 7 3.500 3.500 0 000-7zM2 20c0-7 14-7 14 0M16 4.500c3.500 1 3.500 5 0 6M19 15c2 1 3 3 3 5",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4 4L19 7",
  plus: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  swipe: "M9 8l-4 4 4 4M15 8l4 4-4 4",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 100 6 3 3 0 000-6z",
  file: "M6 3h8l4 4v14H6zM14 3v4h4M9 13h6M9 17h6",
  warning: "M12 4l10 16H2zM12 10v4M12 17v.01",
  leave: "M10 4H4v16h6M15 8l4 4-4 4M19 12H9",
};

export const icon = (name) => svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
