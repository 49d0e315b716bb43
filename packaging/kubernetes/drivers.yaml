apiVersion: apps/v1
kind: Deployment
metadata:
  name: pgsoak-driver
spec:
  replicas: 3
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: pgsoak
      app.kubernetes.io/component: driver
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: driver
          image: pgsoak
          args: [driver, /etc/pgsoak/config.yml, --health-file, /tmp/health]
          env:
            - name: PGPASSFILE
              value: /run/secrets/pgsoak/pgpass
          # No limit on CPU: throttling would show as latency.
          resources:
            requests:
              cpu: "2"
              memory: 1Gi
            limits:
              memory: 1Gi
          startupProbe:
            exec:
              command: [test, -e, /tmp/health]
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            exec:
              command: [sh, -c, find /tmp/health -mmin -1 | grep -q .]
            periodSeconds: 20
            timeoutSeconds: 10
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/pgsoak}
            - {name: secrets, mountPath: /run/secrets/pgsoak}
            - {name: state, mountPath: /var/lib/pgsoak}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: pgsoak}}
        - {name: secrets, secret: {secretName: pgsoak, defaultMode: 0440, items: [{key: pgpass, path: pgpass}]}}
        - {name: state, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
