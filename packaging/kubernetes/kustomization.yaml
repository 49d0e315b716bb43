# See docs/scaling.md. The Secrets named pgsoak and pgsoak-reader are yours to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - daemon.yaml
  - drivers.yaml
configMapGenerator:
  - name: pgsoak
    files:
      - config.yml
images:
  # Where you have pushed the image.
  - name: pgsoak
    newName: registry.example.org/pgsoak
    newTag: latest
