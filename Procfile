web: dicecup web
worker: dicecup worker
release: dicecup release
