repo:
  namespace: mochila
  api: v2.0
