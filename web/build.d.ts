// The constants that `scripts/build-web.sh` defines for the service worker.
declare const FOLDER: string;
declare const FILES: string[];
declare const LATER: string[];
