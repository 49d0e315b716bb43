apiVersion: apps/v1
kind: Deployment
metadata:
  name: pgsoak
spec:
  # A store has one daemon at a time. The drivers go on while it is replaced.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: pgsoak
      app.kubernetes.io/component: daemon
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 90
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: pgsoak
          image: pgsoak
          command:
            - sh
            - -c
            - install -m 600 /run/secrets/pgsoak/*token . && exec pgsoak server /etc/pgsoak/config.yml --data-dir .
          env:
            - name: PGPASSFILE
              value: /run/secrets/pgsoak/pgpass
            - name: JAVA_OPTS
              value: -Xmx1g
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: "1"
              memory: 1536Mi
            limits:
              memory: 1536Mi
          startupProbe:
            tcpSocket:
              port: http
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            tcpSocket:
              port: http
          # /health also fails while the store is down. A restart would not mend that, and would lose what is buffered.
          livenessProbe:
            exec:
              command:
                - sh
                - -c
                - >-
                  health=$(sed 's/^/Authorization: Bearer /' token | curl -sS -H @- http://127.0.0.1:8080/health) &&
                  ! echo "$health" | grep -q 'has not advanced'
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
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret: {name: pgsoak}
              - secret: {name: pgsoak-reader, optional: true}
        # History is in the store, and the reports can be made again from there.
        - {name: state, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: pgsoak
spec:
  selector:
    app.kubernetes.io/name: pgsoak
    app.kubernetes.io/component: daemon
  ports:
    - name: http
      port: 8080
      targetPort: http
