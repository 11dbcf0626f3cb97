x-saijiki: &saijiki
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, kafka:19092]
      interval: 30s
      timeout: 20s
      start_period: 2m

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, everysec, --maxmemory-policy, noeviction, --save, ""]
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - redis:/data
    healthcheck:
      # While it loads its data, Redis answers with an error and redis-cli may still exit with 0.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 5s
      start_period: 5m

  worker:
    <<: *saijiki
    command: [worker]
    environment:
      SAIJIKI_KAFKA: kafka:19092
      SAIJIKI_REDIS: redis://redis:6379/0
      SAIJIKI_HEARTBEAT_FILE: /tmp/heartbeat
    deploy:
      replicas: 2
    stop_grace_period: 30s
    depends_on:
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, find /tmp/heartbeat -mmin -1 | grep -q .]
      interval: 15s
      timeout: 5s
      start_period: 2m

  dashboard:
    <<: *saijiki
    command: [serve, --host, 0.0.0.0, --port, "8765"]
    environment:
      SAIJIKI_REDIS: redis://redis:6379/0
      SAIJIKI_TOKEN: ${SAIJIKI_TOKEN:?set SAIJIKI_TOKEN to a secret for the dashboard}
    ports:
      - 127.0.0.1:8765:8765
    depends_on:
      worker: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/healthz')"]
      interval: 15s
      timeout: 10s
      start_period: 1m

volumes:
  kafka:
  redis:
