openapi: 3.1.0
info:
  title: pgsoak
  version: "1"
  description: >-
    The history and the control of soaks of PostgreSQL. A change needs the token from the file `token` in the data
    directory. So does reading, where pgsoak listens on more than loopback. A request with a foreign Host or Origin
    header is answered with 403, and one with a body of more than 16 kB with 413.
security: [{}, {token: []}]
paths:
  /:
    get:
      operationId: index
      summary: A list of the routes
      responses:
        "200": {description: The list, content: {text/plain: {}}}
  /metrics:
    get:
      operationId: metrics
      summary: The metrics
      responses:
        "200": {description: Prometheus text, content: {text/plain: {}}}
  /health:
    get:
      operationId: health
      summary: Whether pgsoak does its job, whatever the target's health
      responses:
        "200": {description: It does, content: {application/json: {}}}
        "503": {description: The run does not advance or its history cannot be written, content: {application/json: {}}}
  /api/v1/openapi.json:
    get:
      operationId: describe
      summary: This description
      responses:
        "200": {description: An OpenAPI document, content: {application/json: {}}}
  /api/v1/runs:
    get:
      operationId: listRuns
      summary: The runs, newest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: The runs
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: startRun
      summary: Start the configured run, in a server that is idle
      security: [{token: []}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                duration: {type: string, examples: [90s, 7d, forever]}
                rate: {$ref: "#/components/schemas/Rate"}
                clients: {type: integer, minimum: 1, maximum: 10000}
      responses:
        "202":
          description: The run is on its way. It is listed once its data is loaded
          content:
            application/json:
              schema: {type: object, properties: {state: {const: starting}, text: {type: string}}}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: summary
      summary: A run's summary
      responses:
        "200": {description: The same as `pgsoak report --json`, content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/manifest:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: manifest
      summary: The server, its settings, the machines and the seeds
      responses:
        "200": {description: The manifest, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/series:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: series
      summary: The timeline, in at most 25,000 steps and 150,000 points
      parameters:
        - name: name
          in: query
          description: Metrics. By default, all that have no relation label
          schema: {type: array, items: {type: string}}
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - {name: step, in: query, description: Whole seconds, schema: {type: string, examples: ["10", 5m]}}
      responses:
        "200": {description: The series, content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/alerts:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: alerts
      summary: The alerts that were firing at some time in the range
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
      responses:
        "200": {description: The alerts, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Alert"}}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/events:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: events
      summary: The events in the range
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - {name: kind, in: query, description: By default all, schema: {type: array, items: {type: string}}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 20000, default: 10000}}
      responses:
        "200":
          description: The events
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Event"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/stop:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: stopRun
      summary: End the run for good
      security: [{token: []}]
      responses:
        "200": {$ref: "#/components/responses/Recorded"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/pause:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: pauseRun
      summary: Hold the load
      security: [{token: []}]
      responses:
        "200": {$ref: "#/components/responses/Recorded"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/resume:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resumeRun
      summary: Go on after a pause
      security: [{token: []}]
      responses:
        "200": {$ref: "#/components/responses/Recorded"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/rate:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: setRate
      summary: Change the rate
      security: [{token: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [rate]
              properties: {rate: {$ref: "#/components/schemas/Rate"}}
      responses:
        "200": {$ref: "#/components/responses/Recorded"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/runs/{id}/notes:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: addNote
      summary: Put a note on the timeline
      security: [{token: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [text], properties: {text: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Recorded"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, description: "A run's id, or latest", schema: {type: string}}
    from: {name: from, in: query, description: "An ISO-8601 time, or seconds since 1970", schema: {type: string}}
    to: {name: to, in: query, description: The same; it is not included, schema: {type: string}}
  responses:
    Recorded:
      description: The event that was recorded
      content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}
    Conflict:
      description: The request does not fit the state of the run
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Error:
      description: A wrong request (400), no token (401), no such run (404), or work that cannot be done (503)
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Rate:
      description: Transactions a second, or null for as fast as the server goes
      type: [number, "null"]
      minimum: 0.001
      maximum: 100000000
    Run:
      type: object
      properties:
        id: {type: string}
        state: {enum: [running, finished, stopped, failed]}
        verdict: {enum: [sustainable, unsustainable, inconclusive]}
        startedAt: {type: string, format: date-time}
        seconds: {type: number}
        tps: {type: [number, "null"]}
        target: {type: string}
        workload: {type: string}
    Summary:
      description: What is not known is null, never 0. docs/commands.md explains the fields.
      type: object
      properties:
        id: {type: string}
        state: {enum: [running, finished, stopped, failed]}
        verdict: {enum: [sustainable, unsustainable, inconclusive]}
        verdictReason: {type: string}
        secondsNeeded: {type: [integer, "null"]}
        remark: {type: [string, "null"]}
        startedAt: {type: string, format: date-time}
        endedAt: {type: [string, "null"], format: date-time}
        target: {type: string}
        serverVersion: {type: string}
        workload: {type: string}
        seconds: {type: number}
        plannedSeconds: {type: [integer, "null"]}
        transactions: {type: integer}
        newOrders: {type: [integer, "null"]}
        committedNewOrders: {type: [integer, "null"]}
        errors: {type: [integer, "null"]}
        unknownOutcomes: {type: [integer, "null"]}
        commitsLost: {type: [integer, "null"]}
        retries: {type: [integer, "null"]}
        dropped: {type: [integer, "null"]}
        throughput: {type: object}
        latencyMillis: {$ref: "#/components/schemas/Percentiles"}
        serviceMillis: {$ref: "#/components/schemas/Percentiles"}
        transactionTypes: {type: array}
        upkeep: {type: [object, "null"]}
        space: {type: object}
        relations: {type: array}
        perTransaction: {type: object}
        wal: {type: object}
        checkpoints: {type: object}
        autovacuums: {type: [integer, "null"]}
        cancelledAutovacuums: {type: [integer, "null"]}
        waits: {type: array}
        sampling: {type: object}
        unavailable: {type: array}
        consistency: {type: [object, "null"]}
        gaps: {type: array}
        outages: {type: array}
        serverRestarts: {type: integer}
        orders: {type: array}
        limits: {type: array}
        freezing: {type: object}
        forecasts: {type: object}
        alerts: {type: array, items: {$ref: "#/components/schemas/Alert"}}
    Percentiles:
      description: Milliseconds
      type: object
      properties:
        p50: {type: [number, "null"]}
        p95: {type: [number, "null"]}
        p99: {type: [number, "null"]}
        p999: {type: [number, "null"]}
        p9999: {type: [number, "null"]}
        max: {type: [number, "null"]}
    Series:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        stepSeconds: {type: integer, description: Longer than was asked for if that would have taken too long}
        coarser: {type: array, description: "The ranges whose finer frames have expired: from, to and resolutionSeconds"}
        series: {type: array, items: {$ref: "#/components/schemas/Line"}}
    Line:
      type: object
      properties:
        name: {type: string}
        kind: {enum: [gauge, counter, latency]}
        labels: {type: object, additionalProperties: {type: string}}
        points:
          description: Each has a time. A gauge's has mean, min and max; a counter's also increase; a latency's count and millis
          type: array
    Alert:
      type: object
      properties:
        name: {type: string}
        subject: {type: string}
        cause: {type: string}
        severity: {enum: [problem, notice]}
        firedAt: {type: string, format: date-time}
        resolvedAt: {type: [string, "null"], format: date-time}
        evidence: {type: string}
        advice: {type: string}
        root: {type: [object, "null"], description: "The alert that it follows from: name, subject and firedAt"}
    Event:
      type: object
      properties:
        kind: {type: string}
        at: {type: string, format: date-time}
        until: {type: [string, "null"], format: date-time}
        subject: {type: string}
        text: {type: string}
        figures: {type: object, additionalProperties: {type: number}}
    Error:
      type: object
      properties:
        code: {type: integer}
        message: {type: string}
