visibility: evaluator_owned
service:
  command: python3 env/carrier.py {service_port}
  health_path: /
application:
  command: python3 server.py {app_port} {service_port}
