repo:
  namespace: radixrank
  api: v2.0
